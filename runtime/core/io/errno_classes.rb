# Runs when a program first names Errno, or one of IO's errors that descend from its classes.
Primitive.define_errno_classes
