"""The panels. They read settings and name operators, and nothing else imports them."""
