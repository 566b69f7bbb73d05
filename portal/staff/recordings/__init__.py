"""The recordings table, its bulk actions, and the staff page of one recording."""
