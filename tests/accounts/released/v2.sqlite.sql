BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE api_keys (
	id TEXT NOT NULL,
	digest TEXT NOT NULL,
	name TEXT NOT NULL,
	voices JSON,
	created_at DATETIME NOT NULL,
	revoked_at DATETIME,
	credits BIGINT,
	plan_monthly BIGINT NOT NULL,
	plan_used BIGINT NOT NULL,
	plan_month INTEGER NOT NULL,
	reserved BIGINT NOT NULL,
	reserved_until DOUBLE NOT NULL,
	PRIMARY KEY (id),
	CONSTRAINT api_keys_digest UNIQUE (digest)
);
INSERT INTO "api_keys" VALUES('key_31ac2c8606bf','31ac2c8606bf6312bddf49b6f05ceb91356be5d9500d434551b8dbc7dd00fbb1','क्लिनिक','["kiara", "saanvi"]','2027-01-02 16:29:45.649063',NULL,970,100,100,202701,40,1800005430.0);
INSERT INTO "api_keys" VALUES('key_f78e9de0d6f7','f78e9de0d6f703596f2e054c35543c3a3f3a75901f03d6889701425be6424b07','free',NULL,'2027-01-02 16:29:45.663359',NULL,NULL,0,0,202701,0,0.0);
INSERT INTO "api_keys" VALUES('key_84570279c6af','84570279c6afaa4f897e4cf2e57b30c9301bf40ab8857b68a3612119a9d83195','old',NULL,'2027-01-02 16:29:45.672265','2027-01-02 16:29:45.683183',5,0,0,0,0,0.0);
CREATE TABLE dictionaries (
	key_id TEXT NOT NULL,
	revision BIGINT NOT NULL,
	entries JSON NOT NULL,
	PRIMARY KEY (key_id),
	CONSTRAINT dictionaries_key FOREIGN KEY(key_id) REFERENCES api_keys (id)
);
INSERT INTO "dictionaries" VALUES('key_31ac2c8606bf',1,'[{"word": "OPD", "say": "\u0913 \u092a\u0940 \u0921\u0940"}]');
CREATE TABLE usage_log (
	position INTEGER NOT NULL,
	id CHAR(32) NOT NULL,
	key_id TEXT NOT NULL,
	time DATETIME NOT NULL,
	request_id TEXT NOT NULL,
	voice TEXT NOT NULL,
	characters INTEGER NOT NULL,
	audio_s DOUBLE NOT NULL,
	from_plan INTEGER NOT NULL,
	from_credits INTEGER NOT NULL,
	PRIMARY KEY (position),
	CONSTRAINT usage_log_id UNIQUE (id),
	CONSTRAINT usage_log_key FOREIGN KEY(key_id) REFERENCES api_keys (id)
);
INSERT INTO "usage_log" VALUES(1,'a215ea84978c4fba921e244f8b0a550a','key_31ac2c8606bf','2027-01-15 09:30:00.000000','turn-1','saanvi',130,1.5,100,30);
INSERT INTO "usage_log" VALUES(2,'74f851103bda4cd49fa5185e3cbdd6ec','key_f78e9de0d6f7','2027-01-15 09:30:00.000000','turn-2','saanvi',7,1.5,0,0);
CREATE INDEX usage_log_by_key ON usage_log (key_id, position);
COMMIT;
