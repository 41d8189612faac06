package io.kestra.core.runners;

/** Takes the place of Kestra's class, which needs a server, so that its JacksonMapper loads. */
public class RunContextModule extends com.fasterxml.jackson.databind.module.SimpleModule {}
