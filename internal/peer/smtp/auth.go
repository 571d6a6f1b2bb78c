package smtp

import (
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

func (*session) AuthMechanisms() []string { return []string{sasl.Plain, sasl.Login} }

// Auth takes any name and password.
func (s *session) Auth(mechanism string) (sasl.Server, error) {
	switch mechanism {
	case sasl.Plain:
		return sasl.NewPlainServer(func(_, _, password string) error {
			s.peer.options.Hide(password)
			return nil
		}), nil
	case sasl.Login:
		return &login{hide: s.peer.options.Hide}, nil
	}
	return nil, smtp.ErrAuthUnknownMechanism
}

// login is the server's side of AUTH LOGIN, which go-sasl lacks.
type login struct {
	hide  func(password string)
	named bool
}

func (l *login) Next(response []byte) (challenge []byte, done bool, err error) {
	switch {
	case l.named:
		l.hide(string(response))
		return nil, true, nil
	case response == nil: // the name did not come with the command
		return []byte("Username:"), false, nil
	}
	l.named = true
	return []byte("Password:"), false, nil
}
