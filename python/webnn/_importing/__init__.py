"""What the importers of other formats share. Nothing here knows any one format."""
