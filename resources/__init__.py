"""Files that ship with the app: trained statistics, the concept list, icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
