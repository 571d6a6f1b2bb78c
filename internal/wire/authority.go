package wire

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

// Authority is a certificate authority for one run. Its key never leaves memory.
type Authority struct {
	key         *ecdsa.PrivateKey
	certificate *x509.Certificate
}

// NewAuthority makes a new key and root certificate.
func NewAuthority() (*Authority, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making the run's CA: %w", err)
	}
	root := certificate("retrydrill, for one run")
	root.IsCA, root.KeyUsage = true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	if err == nil {
		root, err = x509.ParseCertificate(der)
	}
	if err != nil {
		return nil, fmt.Errorf("making the run's CA: %w", err)
	}
	return &Authority{key, root}, nil
}

// PEM returns the root certificate, for workers to trust.
func (a *Authority) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.certificate.Raw})
}

// Roots is the same certificate, for other formats.
func (a *Authority) Roots() []*x509.Certificate { return []*x509.Certificate{a.certificate} }

// ServerConfig serves TLS as a host.
func (a *Authority) ServerConfig(host string) *tls.Config {
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			return nil, err
		}
		leaf := certificate("retrydrill's fake destination")
		leaf.DNSNames, leaf.KeyUsage = []string{host}, x509.KeyUsageDigitalSignature
		if ip := net.ParseIP(host); ip != nil {
			leaf.DNSNames, leaf.IPAddresses = nil, []net.IP{ip}
		}
		leaf.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
		der, err := x509.CreateCertificate(rand.Reader, leaf, a.certificate, key.Public(), a.key)
		return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
	}}
}

// certificate is valid for long enough that a target whose clock was moved still accepts it.
func certificate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(2, 0, 0),
		BasicConstraintsValid: true,
	}
}
