"""The scores table and the report page."""
