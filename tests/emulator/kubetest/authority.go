package kubetest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

// Authority is a certificate authority that lives in memory.
type Authority struct {
	// CA is its certificate as PEM.
	CA []byte

	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// Credential is a certificate and its key as PEM.
type Credential struct{ Certificate, Key []byte }

// NewAuthority returns a new self-signed authority.
func NewAuthority() *Authority {
	a := &Authority{key: newKey(), certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: "kubernetes-ca"}, NotAfter: time.Now().AddDate(30, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}}
	a.CA = a.sign(a.certificate, a.key)
	// The signed form has a key id, which Python demands as the authority's in every certificate below it.
	block, _ := pem.Decode(a.CA)
	a.certificate = must(x509.ParseCertificate(block.Bytes))
	return a
}

// Issue returns a client certificate for a Kubernetes user.
func (a *Authority) Issue(user string, groups []string, expires time.Time) Credential {
	return a.issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: user, Organization: groups}, NotAfter: expires,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
}

func (a *Authority) issueServer() Credential {
	return a.issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "kube-apiserver"}, NotAfter: a.certificate.NotAfter,
		DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	})
}

func (a *Authority) issue(template *x509.Certificate) Credential {
	key := newKey()
	template.KeyUsage = x509.KeyUsageDigitalSignature
	return Credential{a.sign(template, key), encodePEM("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(key)))}
}

func (a *Authority) sign(template *x509.Certificate, key *ecdsa.PrivateKey) []byte {
	template.NotBefore = time.Now().Add(-time.Hour)
	return encodePEM("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, a.certificate, &key.PublicKey, a.key)))
}

// Kubeconfig returns a kubeconfig that trusts the authority and holds the credential.
func (a *Authority) Kubeconfig(server, context, user string, credential Credential) []byte {
	encode := base64.StdEncoding.EncodeToString
	return fmt.Appendf(nil, `apiVersion: v1
kind: Config
clusters:
- name: kubernetes
  cluster:
    server: %[1]s
    certificate-authority-data: %[4]s
contexts:
- name: %[2]q
  context:
    cluster: kubernetes
    user: %[3]q
current-context: %[2]q
users:
- name: %[3]q
  user:
    client-certificate-data: %[5]s
    client-key-data: %[6]s
`, server, context, user, encode(a.CA), encode(credential.Certificate), encode(credential.Key))
}

func newKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func encodePEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

// must is for calls that only a mistake in this package can fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic("kubetest: " + err.Error())
	}
	return value
}
