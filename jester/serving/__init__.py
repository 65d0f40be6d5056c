"""Which joke comes next, and the pages and API that visitors use."""
