print("error_max_turns 0.036")
