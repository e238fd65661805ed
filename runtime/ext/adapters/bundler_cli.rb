# However the `bundle` command came to run on rvm, what it starts must not drop to CRuby.

RVM::Children.redirect_all
