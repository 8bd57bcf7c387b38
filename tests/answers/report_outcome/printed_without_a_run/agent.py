print("success $0.1350")
