import prices

assert prices.POSTAGE == 3
