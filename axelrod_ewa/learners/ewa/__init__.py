"""Experience-weighted attraction (EWA) learning over machines."""
