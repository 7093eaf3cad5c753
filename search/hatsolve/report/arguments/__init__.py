"""Each module here words some certificates, by registering with `sentence` and `introduce`."""
