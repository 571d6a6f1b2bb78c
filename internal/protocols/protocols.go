// Package protocols lists the protocols. Importing it adds their keys to the config's language.
package protocols

import (
	"slices"

	"github.com/retrydrill/retrydrill/internal/config"
	"github.com/retrydrill/retrydrill/internal/peer"
	"github.com/retrydrill/retrydrill/internal/peer/model"
	"github.com/retrydrill/retrydrill/internal/peer/mysql"
	"github.com/retrydrill/retrydrill/internal/peer/postgres"
	"github.com/retrydrill/retrydrill/internal/peer/redis"
	"github.com/retrydrill/retrydrill/internal/peer/service"
	"github.com/retrydrill/retrydrill/internal/peer/smtp"
)

// All has every protocol, in the order in which their peers are made.
var All = []peer.Protocol{
	postgres.Protocol{},
	mysql.Protocol{},
	redis.Protocol{},
	model.Protocol{},
	smtp.Protocol{},
	service.Protocol{},
}

func init() {
	for _, p := range All {
		config.Declare(p.Declaration())
	}
}

// Of returns those that a config asks for.
func Of(c *config.Config) []peer.Protocol {
	return slices.DeleteFunc(slices.Clone(All), func(p peer.Protocol) bool { return !c.Uses(p.Declaration()) })
}
