"""From a request to an unpaid order that holds its stock, and the end of that hold."""
