CREATE TABLE alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE api_keys (
    id text NOT NULL,
    digest text NOT NULL,
    name text NOT NULL,
    voices json,
    created_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    credits bigint,
    plan_monthly bigint NOT NULL,
    plan_used bigint NOT NULL,
    plan_month integer NOT NULL,
    reserved bigint NOT NULL,
    reserved_until double precision NOT NULL
);
CREATE TABLE dictionaries (
    key_id text NOT NULL,
    revision bigint NOT NULL,
    entries json NOT NULL
);
CREATE TABLE usage_log (
    "position" bigint NOT NULL,
    id uuid NOT NULL,
    key_id text NOT NULL,
    "time" timestamp with time zone NOT NULL,
    request_id text NOT NULL,
    voice text NOT NULL,
    characters integer NOT NULL,
    audio_s double precision NOT NULL,
    from_plan integer NOT NULL,
    from_credits integer NOT NULL
);
CREATE SEQUENCE usage_log_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE usage_log_position_seq OWNED BY usage_log."position";
ALTER TABLE ONLY usage_log ALTER COLUMN "position" SET DEFAULT nextval('usage_log_position_seq'::regclass);
INSERT INTO alembic_version VALUES ('2');
INSERT INTO api_keys VALUES ('key_84570279c6af', '84570279c6afaa4f897e4cf2e57b30c9301bf40ab8857b68a3612119a9d83195', 'old', NULL, '2027-01-02 21:59:46.112298+05:30', '2027-01-02 21:59:46.140615+05:30', 5, 0, 0, 0, 0, 0);
INSERT INTO api_keys VALUES ('key_f78e9de0d6f7', 'f78e9de0d6f703596f2e054c35543c3a3f3a75901f03d6889701425be6424b07', 'free', NULL, '2027-01-02 21:59:46.108522+05:30', NULL, NULL, 0, 0, 202701, 0, 0);
INSERT INTO api_keys VALUES ('key_31ac2c8606bf', '31ac2c8606bf6312bddf49b6f05ceb91356be5d9500d434551b8dbc7dd00fbb1', 'क्लिनिक', '["kiara", "saanvi"]', '2027-01-02 21:59:46.079257+05:30', NULL, 970, 100, 100, 202701, 40, 1800005430);
INSERT INTO dictionaries VALUES ('key_31ac2c8606bf', 1, '[{"word": "OPD", "say": "\u0913 \u092a\u0940 \u0921\u0940"}]');
INSERT INTO usage_log VALUES (1, '609c9e1f-a144-4784-9827-db67a0477711', 'key_31ac2c8606bf', '2027-01-15 15:00:00+05:30', 'turn-1', 'saanvi', 130, 1.5, 100, 30);
INSERT INTO usage_log VALUES (2, '8ce06718-f6e9-4859-b5c6-2f56eefef024', 'key_f78e9de0d6f7', '2027-01-15 15:00:00+05:30', 'turn-2', 'saanvi', 7, 1.5, 0, 0);
SELECT pg_catalog.setval('usage_log_position_seq', 2, true);
ALTER TABLE ONLY alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY api_keys
    ADD CONSTRAINT api_keys_digest UNIQUE (digest);
ALTER TABLE ONLY api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY dictionaries
    ADD CONSTRAINT dictionaries_pkey PRIMARY KEY (key_id);
ALTER TABLE ONLY usage_log
    ADD CONSTRAINT usage_log_id UNIQUE (id);
ALTER TABLE ONLY usage_log
    ADD CONSTRAINT usage_log_pkey PRIMARY KEY ("position");
CREATE INDEX usage_log_by_key ON usage_log USING btree (key_id, "position");
ALTER TABLE ONLY dictionaries
    ADD CONSTRAINT dictionaries_key FOREIGN KEY (key_id) REFERENCES api_keys(id);
ALTER TABLE ONLY usage_log
    ADD CONSTRAINT usage_log_key FOREIGN KEY (key_id) REFERENCES api_keys(id);
