package judge_test

// The stories about mail, the model and statements expect their peers' advice.
import (
	_ "github.com/retrydrill/retrydrill/internal/peer/model"
	_ "github.com/retrydrill/retrydrill/internal/peer/postgres"
	_ "github.com/retrydrill/retrydrill/internal/peer/smtp"
)
