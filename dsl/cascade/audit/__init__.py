"""And if your number is wrong? One module for each way of asking."""
