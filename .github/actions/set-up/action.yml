name: Set up
description: Python, the system's libraries, and the model from an earlier run.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        cache: pip
    - uses: actions/cache@v4
      with:
        path: ${{ env.LOOKALIKE_MODELS }}
        key: model-${{ hashFiles('core/models/siglip/file_names.py', 'core/models/registry.py') }}
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        sudo apt-get -qq update
        python -c "import start; print(*start.QT_LIBRARIES.values())" | xargs sudo apt-get install --yes
