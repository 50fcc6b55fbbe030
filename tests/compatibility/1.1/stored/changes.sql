BEGIN TRANSACTION;
CREATE TABLE _weir_state (state BIGINT NOT NULL, entry TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, revision BIGINT, PRIMARY KEY (state, entry));
INSERT INTO "_weir_state" VALUES(6791879793357037294,'','changes:t','1',1798714197112454);
INSERT INTO "_weir_state" VALUES(6791879793357037294,'58611f8d7be1fe2c3921234764190df9','weir','{"version":1,"run":1,"numbers_files":false,"removed":false,"tables":[{"database":"","table":"t"}]}',NULL);
INSERT INTO "_weir_state" VALUES(6791879793357037294,'e836c87d821f68cda6423e2e23454dca','source','{"version":1,"position":"0/1535EA8","holds":"the replication slot weir_ae95e741_effd4b1e","slot":"weir_ae95e741_effd4b1e","publication":"weir_ae95e741_effd4b1e","oid":16394,"files":"0bd791e117caac17417e27915180616f","definitions":"728 ","key":["id"],"columns":[{"number":1,"name":"id","type":23,"modifier":-1,"read_as":"int","is_text":false,"is_dropped":false}]}',NULL);
CREATE TABLE "t" ("id" INTEGER NOT NULL, PRIMARY KEY ("id"));
INSERT INTO "t" VALUES(1);
COMMIT;
