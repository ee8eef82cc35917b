"""Mark a class: check many submissions through one adapter, and write out the results."""
