"""One file for each kind of certificate, named after it. docs/certificates.md proves what each shows."""
