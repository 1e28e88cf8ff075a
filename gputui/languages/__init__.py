"""Each language's way from source to kernel IR, and its host API over the runtime."""
