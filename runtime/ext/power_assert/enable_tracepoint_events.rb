# The installed file switches off the shortcuts that would hide operators from a TracePoint on CRuby. rvm's hide none.
