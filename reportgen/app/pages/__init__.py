"""The routes. Each reads the request, asks the controller, and fills a template."""
