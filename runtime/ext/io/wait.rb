# IO#wait and its relatives are core methods, so this library has nothing left to define.
