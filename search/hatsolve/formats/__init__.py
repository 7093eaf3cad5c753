"""Files in and out: results, models, graphs and exports."""
