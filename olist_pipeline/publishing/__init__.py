"""Makes a copy of the warehouse, called the draft, and later puts it in the warehouse's place."""
