"""The one modelled GPU: what it is, and its context."""
