<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loader-djl</artifactId>
  <description>A Deep Java Library dataset.</description>

  <properties>
    <module.name>io.millrace.djl</module.name>
    <djl.version>0.36.0</djl.version>
    <pytorch.version>2.7.1</pytorch.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>loader-core</artifactId>
    </dependency>
    <dependency>
      <groupId>ai.djl</groupId>
      <artifactId>api</artifactId>
      <version>${djl.version}</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>loader-images</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ai.djl.pytorch</groupId>
      <artifactId>pytorch-engine</artifactId>
      <version>${djl.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Without these, DJL downloads engines and calls a cloud metadata address. -->
          <systemPropertyVariables>
            <ai.djl.offline>true</ai.djl.offline>
            <OPT_OUT_TRACKING>true</OPT_OUT_TRACKING>
          </systemPropertyVariables>
          <!-- PyTorch's threads spin while they wait for each other, which makes tests crawl on a busy machine. -->
          <environmentVariables>
            <OMP_NUM_THREADS>1</OMP_NUM_THREADS>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- PyTorch's native libraries. On other platforms, the tests that need them are skipped. -->
    <profile>
      <id>pytorch-linux</id>
      <activation>
        <os>
          <name>linux</name>
          <arch>amd64</arch>
        </os>
      </activation>
      <dependencies>
        <dependency>
          <groupId>ai.djl.pytorch</groupId>
          <artifactId>pytorch-jni</artifactId>
          <version>${pytorch.version}-${djl.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>ai.djl.pytorch</groupId>
          <artifactId>pytorch-native-cpu</artifactId>
          <version>${pytorch.version}</version>
          <classifier>linux-x86_64</classifier>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>

    <!-- Runs DjlBenchmark; see docs/djl.md. -->
    <profile>
      <id>djl-benchmark</id>
      <properties>
        <benchmark.size>1</benchmark.size>
        <benchmark.rounds>5</benchmark.rounds>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <arguments>
                    <argument>-Dai.djl.offline=true</argument>
                    <argument>-DOPT_OUT_TRACKING=true</argument>
                    <argument>--add-modules=jdk.incubator.vector</argument>
                    <argument>-XX:MaxDirectMemorySize=4g</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.millrace.djl.DjlBenchmark</argument>
                    <argument>${project.build.directory}</argument>
                    <argument>${benchmark.size}</argument>
                    <argument>${benchmark.rounds}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
