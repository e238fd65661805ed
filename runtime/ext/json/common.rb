# Part of the json library in CRuby, which rvm loads as a whole.
require "json"
