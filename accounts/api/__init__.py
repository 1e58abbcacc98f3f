"""The routes for accounts. Every `Endpoint` in a module here is served."""
