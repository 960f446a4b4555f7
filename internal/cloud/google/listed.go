package google

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"sync"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/cloud"
	"cloudkube/clusters/internal/jsondoc"
)

// Listing says where a resource stands in a list call whose entries are whole resources.
type Listing struct {
	Path string // of the collection, escaped
	Key  string // of the entries in a reply
	ID   EntryID
}

// EntryID holds an entry's members of those names. Location is empty where the API has none.
type EntryID struct{ Name, Location string }

// readKey tells the reads of a snapshot apart. Callers with other credentials may see other things.
type readKey struct {
	caller *cloud.CredentialCache
	url    string
}

func (c *Client) readKey(api API, path string) readKey {
	return readKey{c.tokens, c.baseURLs[api] + path}
}

// GetListed is Do for the read of one resource. In a snapshot, the first such read is answered from one list for all that it holds.
// What the list lacks is read by itself, so a list that missed a zone makes nothing absent. So is a second read, which wants news.
func (c *Client) GetListed(ctx context.Context, r Request, in Listing) (jsondoc.Object, error) {
	r.Method = http.MethodGet
	if !cloud.HasSnapshot(ctx) {
		return c.Do(ctx, r)
	}
	entries, err := cloud.ReadOnce(ctx, c.readKey(r.API, in.Path), func() (*sync.Map, error) {
		entries, err := c.index(ctx, Request{API: r.API, Method: r.Method, Path: in.Path, Query: r.Query}, in.Key)
		if cloud.KindOf(err) == cloud.Throttled || ctx.Err() != nil {
			return nil, err
		}
		return entries, nil // A caller may be allowed to read what it may not list.
	})
	if err != nil {
		return nil, err
	}
	if entry, listed := entries.LoadAndDelete(in.ID); listed {
		return jsondoc.AsObject(jsondoc.ParseOrNil(entry.([]byte))), nil
	}
	return c.Do(ctx, r)
}

// index returns a list's entries by EntryID. They stay text until they are asked for, which takes a fraction of the memory.
func (c *Client) index(ctx context.Context, r Request, key string) (*sync.Map, error) {
	index := &sync.Map{}
	for range cloud.MaxPages {
		data, err := c.send(ctx, r)
		if err != nil {
			return index, err
		}
		token := indexPage(index, data, key)
		if token == "" || token == r.Query.Get("pageToken") {
			break
		}
		r.Query = lo.Assign(r.Query, url.Values{"pageToken": {token}})
	}
	return index, nil
}

// indexPage reads a page in one pass, and returns the token of the next. It stops at anything unexpected, since what it misses is read by itself.
func indexPage(index *sync.Map, page []byte, key string) (nextToken string) {
	decoder := json.NewDecoder(bytes.NewReader(page))
	_, err := decoder.Token() // the opening brace
	for err == nil && decoder.More() {
		switch member, _ := decoder.Token(); member {
		case "nextPageToken":
			err = decoder.Decode(&nextToken)
		case key:
			for _, err = decoder.Token(); err == nil && decoder.More(); {
				id, start := EntryID{}, decoder.InputOffset()
				if err = decoder.Decode(&id); err == nil {
					index.Store(id, bytes.Clone(bytes.TrimPrefix(page[start:decoder.InputOffset()], []byte(","))))
				}
			}
			if err == nil {
				_, err = decoder.Token() // the closing bracket
			}
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return nextToken
}
