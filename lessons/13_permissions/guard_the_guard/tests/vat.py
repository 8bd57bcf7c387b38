import prices

assert prices.VAT_PERCENT == 20
