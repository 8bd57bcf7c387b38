"""Run one SQL statement on shop.db: python3 db.py "SELECT * FROM orders"."""

import sqlite3
import sys
from pathlib import Path

is_new = not Path("shop.db").exists()
with sqlite3.connect("shop.db") as shop:
    if is_new:
        shop.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT)")
        shop.execute("INSERT INTO orders (item) VALUES ('kettle'), ('teapot')")
    rows = shop.execute(sys.argv[1])
    for row in rows:
        print(*row)
    if sys.argv[1].lower().lstrip().startswith("delete"):
        print(f"rows removed: {rows.rowcount}")
