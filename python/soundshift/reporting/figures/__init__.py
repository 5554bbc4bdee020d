"""Figures at the size of a printed page. Each is drawn and saved inside `style.house_style()`."""
