"""The routes. Each reads the request, asks the desk, and fills a template."""
