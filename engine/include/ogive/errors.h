// The errors that Ogive throws. The library never prints, exits or aborts.
#pragma once

#include <stdexcept>

namespace ogive {

/// The base of every error below.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Data or a file that cannot be used. The message says what is wrong, where, and what to do.
class InputError : public Error {
 public:
  using Error::Error;
};

/// An option out of range, or options that do not suit each other. The message names the option.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// The system refused to open, read or write a file.
class FileError : public Error {
 public:
  using Error::Error;
};

/// `RuntimeOptions::should_stop` ended the work before there was anything to return.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace ogive
