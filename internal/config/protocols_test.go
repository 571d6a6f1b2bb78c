package config_test

import _ "github.com/retrydrill/retrydrill/internal/protocols" // declares the keys that the tests use
