"""Our reading of S++ (Crandall and others, 2018): its experts, and how it chooses among them."""
