"""Switches the tests and the demo between running inside Blender (T) and outside it (F)."""

import sys

from workspace import MODE_FILE, inside_blender


def main() -> None:
    try:
        answer = " ".join(sys.argv[1:]) or input("Run inside Blender? T or F: ")
    except (EOFError, KeyboardInterrupt):
        answer = ""
    mode = answer.strip().upper()
    if mode not in ("T", "F"):
        sys.exit(f"The mode must be T (inside Blender) or F (outside), not {answer!r}. Nothing was changed")
    MODE_FILE.write_text(f"{mode}\n")
    inside_blender()


if __name__ == "__main__":
    main()
