"""The first ten seconds of a drop, through the storefront, as browsers go through them."""
