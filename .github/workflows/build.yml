name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  LOOKALIKE_MODELS: ${{ github.workspace }}/build/models

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - run: .ci/run

  lowest-versions:
    name: lowest versions, installed from git
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - name: Install
        run: |
          python -m pip install uv
          python -m uv pip compile --resolution lowest-direct --extra dev pyproject.toml -o "$RUNNER_TEMP/lowest.txt"
          python -m pip install -r "$RUNNER_TEMP/lowest.txt" --editable .
      - run: python -m pytest -ra
      - name: Install from git, and use it
        env:
          QT_QPA_PLATFORM: offscreen
        run: |
          URL=$(python -c "import pathlib; print(pathlib.Path.cwd().as_uri())")
          python -m venv "$RUNNER_TEMP/git"
          programs=$(find "$RUNNER_TEMP/git" -maxdepth 1 -name bin -o -name Scripts)
          PATH="$(cd "$programs" && pwd):$PATH" python -m pip install "git+$URL" -c "$RUNNER_TEMP/lowest.txt"
          python packaging/checks/installed.py "$programs/lookalike"

  packages:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - run: python -m pip install --editable ".[dev]"
      - name: Build
        run: python packaging/make.py

      - name: Install the .deb, and use it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes xvfb
          cd dist
          sudo apt-get install --yes ./lookalike_*.deb
          xvfb-run python ../packaging/checks/installed.py /usr/bin/lookalike
          sudo apt-get remove --yes lookalike
          tar -xzf lookalike-*.tar.gz -C "$RUNNER_TEMP"
          xvfb-run python ../packaging/checks/installed.py "$RUNNER_TEMP/lookalike/lookalike"

      - name: Run the installer, and use what it installs
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $app = "$env:RUNNER_TEMP\Lookalike"
          Start-Process -Wait (Get-Item dist\*.exe) "/VERYSILENT /SUPPRESSMSGBOXES /CURRENTUSER /DIR=$app"
          python packaging\checks\installed.py "$app\lookalike.exe" "$app\lookalike-window.exe"

      - name: Open the .dmg, and use the app in it
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -readonly -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          codesign --verify --deep "$RUNNER_TEMP/image/Lookalike.app"
          programs="$RUNNER_TEMP/image/Lookalike.app/Contents/MacOS"
          python packaging/checks/installed.py "$programs/lookalike" "$programs/lookalike-window"

      - uses: actions/upload-artifact@v4
        if: github.event_name == 'workflow_dispatch' # Read resources/licences.md before passing these on.
        with:
          name: ${{ matrix.os }}
          compression-level: 0
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.exe
            dist/*.dmg

      - name: Test
        if: ${{ !cancelled() }}
        run: python -m pytest -ra
