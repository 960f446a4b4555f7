package gke

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"time"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

func basicAuthRemoved() error {
	return gapi.Invalid("Basic authentication was removed for GKE cluster versions >= 1.19.")
}

func setMasterAuth(*request, *cluster) (plan, error) { return plan{}, basicAuthRemoved() }

// buildMasterAuth issues real certificates, so that a kubeconfig made from them loads.
func (c *cluster) buildMasterAuth(now time.Time) error {
	if doc.Has(c.doc, "masterAuth.username") || doc.Has(c.doc, "masterAuth.password") {
		return basicAuthRemoved()
	}
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: c.Name}, NotBefore: now, NotAfter: now.AddDate(30, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	caPEM, caKey, err := issue(ca, ca, nil)
	if err != nil {
		return err
	}
	auth := object{"clusterCaCertificate": caPEM, "clientCertificateConfig": object{}}
	if doc.Bool(c.doc, "masterAuth.clientCertificateConfig.issueClientCertificate") {
		client := &x509.Certificate{
			Subject: pkix.Name{CommonName: "client"}, NotBefore: now, NotAfter: now.AddDate(5, 0, 0),
			ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		}
		clientPEM, key, err := issue(client, ca, caKey)
		if err != nil {
			return err
		}
		der, err := x509.MarshalPKCS8PrivateKey(key)
		if err != nil {
			return err
		}
		auth["clientCertificate"], auth["clientKey"] = clientPEM, encodePEM("PRIVATE KEY", der)
	}
	c.doc["masterAuth"] = auth
	return nil
}

// issue makes a key and its certificate, self-signed when signer is nil.
func issue(template, parent *x509.Certificate, signer *ecdsa.PrivateKey) (string, *ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", nil, err
	}
	if signer == nil {
		signer = key
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent, &key.PublicKey, signer)
	return encodePEM("CERTIFICATE", der), key, err
}

func encodePEM(kind string, der []byte) string {
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
