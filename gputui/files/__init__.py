"""Users' files and text: read however they were saved, written whole, and shown safely."""
