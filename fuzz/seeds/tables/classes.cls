3 2 1
# treated control
1 0 1
