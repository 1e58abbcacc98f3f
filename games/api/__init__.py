"""The routes for games: each parses, calls one service or selector, and answers. Every `Endpoint` here is served."""
