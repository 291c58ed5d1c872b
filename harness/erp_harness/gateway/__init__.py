"""The HTTP server and the tools through which an agent reaches the ERP, the user and a model."""
