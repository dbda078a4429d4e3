"""Pattern families: from a law on the places of the top items to a lower bound for all n."""
